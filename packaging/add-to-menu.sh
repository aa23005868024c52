#!/bin/sh
# Puts the RxnDesk in this folder into your desktop's menu of applications.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
cat > "$menu/rxndesk.desktop" <<END
[Desktop Entry]
Type=Application
Name=RxnDesk
Comment=Predict products and yields
Exec="$here/RxnDesk"
Icon=$here/rxndesk.png
Categories=Science;Chemistry;
StartupWMClass=RxnDesk
END
echo "RxnDesk is now in your menu."
