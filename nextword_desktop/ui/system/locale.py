"""What the system's locale says about the user's English."""

from PySide6.QtCore import QLocale

# Britain, Ireland and most of the Commonwealth. Canada writes "colour" and "centre" too.
_SPELL_THE_BRITISH_WAY = (
    "AG AU BB BD BM BN BS BW BZ CA CM CY DM FJ FK GB GD GG GH GI GM GY HK IE IM IN JE JM KE KN KY"
    " LC LK LS MT MU MW MY NA NG NZ PG PK RW SB SC SG SL SZ TO TT TZ UG VC VG VU WS ZA ZM ZW"
)


def english_variety() -> str:
    country = QLocale.territoryToCode(QLocale().territory())
    return "GB" if country in _SPELL_THE_BRITISH_WAY.split() else "US"
