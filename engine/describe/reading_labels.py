"""The words that stand for the reading's settings."""

KINDS = {"number": "Number", "category": "Category", "date": "Date", "text": "Text", "empty": "Empty"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1252": "Western (1252)",
    "cp866": "DOS Cyrillic (866)",
    "cp852": "DOS Latin 2 (852)",
    "koi8-r": "KOI8-R",
    "iso8859-2": "ISO Latin 2",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "mac-roman": "Mac Western",
    "gb18030": "Chinese (GB18030)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (949)",
}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
