"""What every stage needs: errors, limits, progress, threads, sampling, files and translation."""
