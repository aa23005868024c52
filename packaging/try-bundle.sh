#!/usr/bin/env bash
# Drives the Linux bundle under Xvfb: draw, predict, import and fine-tune. Needs xvfb, xdotool and
# ImageMagick. Usage: packaging/try-bundle.sh dist/RxnDesk/RxnDesk FOLDER_FOR_SCREENSHOTS
set -euo pipefail
[ -n "${IN_XVFB:-}" ] || IN_XVFB=1 exec xvfb-run -a -s "-screen 0 1376x900x24" "$0" "$@"

app=$(realpath "$1") shots=$(realpath "$2")
RXNDESK_HOME=$(mktemp -d)
export RXNDESK_HOME
cd "$RXNDESK_HOME"

look() { import -window root "$shots/$1.png"; }
click() { xdotool mousemove "$1" "$2" click 1 sleep "${3:-1}"; }
await() { for _ in $(seq 90); do eval "$1" && return; sleep 2; done; look failed; return 1; }

{
    echo reaction,yield
    for n in $(seq 14); do
        chain=$(printf 'C%.0s' $(seq "$n"))
        echo "CC(=O)Cl.${chain}N>>${chain}NC(C)=O,$((6 * n))"
    done
} > chains.csv
"$app" doctor

"$app" &
trap 'kill $!' EXIT
await 'xdotool search --onlyvisible --name "^RxnDesk$" windowmove 0 0 windowfocus'
xdotool sleep 1 type 'O=C(Cl)c1ccccc1'
xdotool key ctrl+d sleep 20
click 480 480
xdotool key n
click 480 480 2 # ammonia, beside the acid chloride
look drawing
xdotool key ctrl+Return
await '"$app" log export log.csv 2> /dev/null && grep -q "NC(=O)c1ccccc1" log.csv'
sleep 2
look predicting

"$app" import chains.csv
xdotool key alt+5 sleep 5
click 1290 56 8  # Fine-tune
# Next and then Train, with the whole log as data. The button is off while the app is busy.
await 'ls models/*.safetensors 2> /dev/null || ! click 1300 800 3'
sleep 4
look fine-tuning
"$app" models list
