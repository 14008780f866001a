"""The window's language: which one it is, and giving it to Qt as well."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from engine.core.translation import LANGUAGES, use_language
from gui.work.preferences import recall


def preferred_language() -> str:
    """The language chosen in the menu, or else the first of the system's that there is a translation for."""
    wanted = [recall("language"), *(name.split("-")[0] for name in QLocale.system().uiLanguages())]
    return next((language for language in wanted if language in LANGUAGES), "en")


def apply_language(language: str) -> None:
    """Word all widgets that are made from now on in this language, with Qt's own buttons and dialogs."""
    use_language(language)
    app = QCoreApplication.instance()
    assert app is not None
    if former := app.findChild(QTranslator):
        app.removeTranslator(former)
        former.setParent(None)
        QLocale.setDefault(QLocale.system())
    # English also serves those whose own language is missing, so it leaves their way of typing numbers alone.
    if language != "en":
        translator = QTranslator(app)
        translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        app.installTranslator(translator)
        if QLocale.system().language() != QLocale(language).language():
            QLocale.setDefault(QLocale(language))
