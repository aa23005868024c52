"""The names and the packing that chemistry programs use on the clipboard."""

# ChemDraw's own formats come first: MDL's have no place for the text at the arrow.
CLIPBOARD_TYPES = (
    'application/x-qt-windows-mime;value="ChemDraw Interchange Format"',
    "chemical/x-cdx",
    "com.revvity.chemdraw.cdx-clipboard",
    "com.perkinelmer.chemdraw.cdx-clipboard",
    "com.cambridgesoft.cdx",
    "chemical/x-cdxml",
    "chemical/x-mdl-rxnfile",
    'application/x-qt-windows-mime;value="MDLCT"',
    "chemical/x-mdl-molfile",
    "com.mdli.molfile",
)


def unpack_mdlct(data: bytes) -> bytes:
    """Give line ends to MDL's clipboard format, in which each line follows a byte of its length.

    Anything else is returned as it came.
    """
    if b"M  END" not in data:
        return data
    lines = []
    position = 0
    while position < len(data):
        start = position + 1
        position = start + data[position]
        line = data[start:position]
        if b"\n" in line or b"\r" in line:
            return data
        lines.append(line)
    return b"\n".join(lines) if b"M  END" in map(bytes.rstrip, lines) else data
