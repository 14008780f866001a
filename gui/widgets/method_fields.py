"""The rarer settings of the clustering methods, which the wizard and the view of counts both offer."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.clusters.settings import Clustering
from engine.core.translation import tr
from engine.describe import labels
from engine.features.yes_no import is_yes_no
from engine.tables.table import Column
from gui.widgets.fields import Choice, Form, Optional, Real


class MethodFields:
    """The significance level and the threshold method's settings, as lines of a form."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self.significance = Real(1e-6, 0.5, 0.005, decimals=6)
        self.output_threshold = Real(0.001, 1, 0.01)
        self.merge_threshold = Optional(Real(0, 1e9, 0.1), usual=1)
        self.measure = Choice(labels.METRICS)
        self.fields = (self.significance, self.output_threshold, self.merge_threshold, self.measure)
        form.add(
            tr("&Significance level"),
            self.significance,
            tr("A lower level asks for stronger evidence of natural groups."),
        )
        form.add(tr("&Output threshold"), self.output_threshold, tr("A lower one founds more clusters."))
        form.add(
            tr("Merge centres &within"),
            self.merge_threshold,
            tr("Unticked, it is the distance that parts the clusters best."),
        )
        form.add(tr("Measure centres b&y"), self.measure, tr("Hamming counts the answers that differ."))

    def fill(self, clustering: Clustering) -> None:
        self.significance.set_value(clustering.significance)
        self.output_threshold.set_value(clustering.output_threshold)
        self.merge_threshold.set_value(clustering.merge_threshold)
        self.measure.set_value(clustering.metric)

    def edited(self, clustering: Clustering) -> Clustering:
        """The clustering with the fields' values."""
        return replace(
            clustering,
            significance=self.significance.value(),
            output_threshold=self.output_threshold.value(),
            merge_threshold=self.merge_threshold.value(),
            metric=self.measure.value(),
        )

    def show_for(self, clustering: Clustering | None, inputs: Iterable[Column]) -> None:
        """Show only the lines that this clustering of these inputs uses; none for None."""
        by_threshold = clustering is not None and clustering.method == "threshold"
        self._form.show_line(self.significance, clustering is not None and not by_threshold)
        self._form.show_line(self.output_threshold, by_threshold)
        self._form.show_line(self.merge_threshold, by_threshold)
        by_hamming = self.measure.value() == "hamming"
        self._form.show_line(self.measure, by_threshold and (by_hamming or all(map(is_yes_no, inputs))))
