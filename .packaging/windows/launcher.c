/* bin\somwizard.exe and bin\somwizard-gui.exe: run python\start.py with the private Python, in this process.
   Windows then shows and pins the program under its own name and icon, and not as Python. */
#define _WIN32_WINNT 0x0A00
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_PATH 32768

typedef int (*PythonMain)(int, wchar_t **);

static wchar_t folder[LONGEST_PATH], library[LONGEST_PATH], script[LONGEST_PATH];

int wmain(int count, wchar_t **arguments) {
    GetModuleFileNameW(NULL, folder, LONGEST_PATH - 64);
    *wcsrchr(folder, L'\\') = 0;
    wcscpy(wcsrchr(folder, L'\\'), L"\\python");
    wcscat(wcscpy(library, folder), L"\\" PYTHON_DLL);
    wcscat(wcscpy(script, folder), L"\\start.py");

    /* The extension modules find the C++ runtime there. */
    AddDllDirectory(folder);
    HMODULE python = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!python) {
        MessageBoxW(NULL, L"Some of the program's files are missing. Install SOM Wizard again.", L"SOM Wizard",
                    MB_ICONERROR);
        return 2;
    }

    wchar_t **command = calloc(count + 2, sizeof *command);
    command[0] = arguments[0];
    command[1] = script;
    for (int index = 1; index < count; index++) command[index + 1] = arguments[index];
    return ((PythonMain)(void *)GetProcAddress(python, "Py_Main"))(count + 1, command);
}
