"""The fields of the import dialog."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from core.data.source import DATE_ORDERS, SEPARATORS, ImportOptions
from gui.theme import GAP
from gui.widgets.plain import plain_tooltip

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16, unmarked)",
    "windows-1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "windows-1250": "Central European",
    "windows-1257": "Baltic",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "cp874": "Thai",
    "windows-1258": "Vietnamese",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
_AUTOMATIC = "Automatic"
_DATE_EXAMPLES = {"dmy": "31/12/24", "mdy": "12/31/24", "ymd": "24/12/31"}
_SWITCHES = ("keep_codes", "keep_notes", "keep_tables", "plain_quotes")
_HELP = {
    "sheet": "By default, the first that holds a table.",
    "separator": "The character that stands between the cells of a line.",
    "encoding": "Change this if accented or non-Latin letters look wrong.",
    "header_row": "The row of the file that holds the columns’ names.",
    "no_header": "The first row is data, and the columns are numbered.",
    "cell_range": "Reads only these cells, as a spreadsheet names them.",
    "decimal": "Settles whether 1,234 is about one or about a thousand.",
    "date_order": "Settles whether 03/04 is in March or April.",
    "missing": "Entries that mean “no value”, with semicolons between them.",
    "drop_totals": "Rows such as Total or Average. By default, those that plainly are go.",
    "keep_notes": "Takes every row below the names for data, footnotes included.",
    "keep_codes": "By default, a row of nines far outside a column’s values counts as missing.",
    "keep_tables": "By default, reading stops where another table plainly starts.",
    "plain_quotes": "For a file in which a quotation mark does not enclose a cell.",
}


class ImportForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._options = ImportOptions()
        self.sheet = self._choice({})
        self.separator = self._choice({mark: name.title() for mark, name in SEPARATORS.items()})
        self.encoding = self._choice(_ENCODINGS)
        self.decimal = self._choice({".": "Point: 1,234.5", ",": "Comma: 1.234,5"})
        self.date_order = self._choice(
            {
                key: f"{words.capitalize()}: {_DATE_EXAMPLES[key]}"
                for key, words in DATE_ORDERS.items()
            }
        )
        self.header_row = QSpinBox(minimum=0, maximum=9_999_999)
        self.header_row.setSpecialValueText(_AUTOMATIC)
        self.header_row.valueChanged.connect(self.edited)
        self.no_header = self._switch("No row of names")
        self.cell_range = self._text("All, or such as B4:H90")
        self.missing = self._text("Such as -99; refused")
        self.keep_notes = self._switch("Keep note rows below the header")
        self.drop_totals = self._choice({True: "Leave out", False: "Keep"})
        self.keep_codes = self._switch("Keep codes such as -999 as numbers")
        self.keep_tables = self._switch("Keep tables below the first")
        self.plain_quotes = self._switch("Quotes are plain characters")

        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(GAP)
        for label, field in (
            ("Sheet", self.sheet),
            ("Separator", self.separator),
            ("Encoding", self.encoding),
            ("Header row", self.header_row),
            ("", self.no_header),
            ("Range", self.cell_range),
            ("Decimal mark", self.decimal),
            ("Date order", self.date_order),
            ("Missing codes", self.missing),
            ("Totals rows", self.drop_totals),
        ):
            self._layout.addRow(label, field)
        for switch in (self.keep_codes, self.keep_notes, self.keep_tables, self.plain_quotes):
            self._layout.addRow(switch)
        self._layout.setRowVisible(self.sheet, False)
        for name, help in _HELP.items():
            getattr(self, name).setToolTip(plain_tooltip(help))

    def offer(self, offered: tuple[str, list[str]]) -> None:
        """Shows the fields that apply to this format."""
        kind, sheets = offered
        options = self.options()
        for name in sheets:
            if self.sheet.findData(name) < 0:
                self.sheet.addItem(name, name)
        self.display(options)
        self._layout.setRowVisible(self.sheet, kind == "workbook")
        for field in (self.separator, self.encoding, self.plain_quotes):
            self._layout.setRowVisible(field, kind in ("text", ""))
        keeping = (self.keep_notes, self.keep_tables)
        for placing in (self.header_row, self.no_header, self.cell_range, *keeping):
            self._layout.setRowVisible(placing, kind in ("text", "workbook", ""))

    def display(self, options: ImportOptions) -> None:
        self._options = options
        with QSignalBlocker(self):
            for name, choice in self._choices.items():
                value = getattr(options, name)
                if value is not None and choice.findData(value) < 0:
                    choice.addItem(value, value)
                choice.setCurrentIndex(0 if value is None else choice.findData(value))
            for name, switch in self._switches.items():
                switch.setChecked(getattr(options, name))
            self.header_row.setValue(options.header_row or 0)
            self.no_header.setChecked(options.header_row == 0)
            self.cell_range.setText(options.cell_range or "")
            self.missing.setText("; ".join(options.missing))

    def options(self) -> ImportOptions:
        codes = (code.strip() for code in self.missing.text().split(";"))
        return self._options.but(
            header_row=0 if self.no_header.isChecked() else self.header_row.value() or None,
            cell_range=self.cell_range.text().strip() or None,
            missing=tuple(filter(None, codes)),
            **{name: choice.currentData() for name, choice in self._choices.items()},
            **{name: switch.isChecked() for name, switch in self._switches.items()},
        )

    @property
    def _choices(self) -> dict[str, QComboBox]:
        return {name: field for name, field in vars(self).items() if isinstance(field, QComboBox)}

    @property
    def _switches(self) -> dict[str, QCheckBox]:
        return {name: field for name, field in vars(self).items() if name in _SWITCHES}

    def _choice(self, options: Mapping[Any, str]) -> QComboBox:
        choice = QComboBox()
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.addItem(_AUTOMATIC)
        for value, text in options.items():
            choice.addItem(text, value)
        choice.currentIndexChanged.connect(self.edited)
        return choice

    def _switch(self, label: str) -> QCheckBox:
        switch = QCheckBox(label)
        switch.toggled.connect(self.edited)
        return switch

    def _text(self, example: str) -> QLineEdit:
        field = QLineEdit(placeholderText=example)
        field.textChanged.connect(self.edited)
        return field
