#!/bin/sh
# Installs this folder's Nextword for the current user; with --remove, removes it again.
set -eu

source=$(dirname -- "$(readlink -f -- "$0")")
# The user's own data is in $data/nextword, which this script never touches.
data=${XDG_DATA_HOME:-$HOME/.local/share}
program=$HOME/.local/lib/nextword
commands=$HOME/.local/bin
entry=$data/applications/nextword.desktop
icon=$data/icons/hicolor/scalable/apps/nextword.svg

fail() {
    printf 'nextword: %s\n' "$*" >&2
    exit 1
}

is_ours() { [ "$(readlink -- "$commands/$1")" = "$program/$1" ]; }

check_program_folder() {
    [ -e "$program" ] || return 0
    [ -f "$program/install.sh" ] || fail "$program is not an installed Nextword. Move it away first."
    # A running program reads its files as it needs them, and must not lose them under unsaved text.
    folder=$(readlink -f -- "$program")
    if readlink /proc/[0-9]*/exe 2>/dev/null | grep -qxF -e "$folder/nextword" -e "$folder/nextword-cli"; then
        fail "Nextword is running. Quit it first."
    fi
}

refresh_menus() {
    # Both only renew caches, which not every desktop has.
    update-desktop-database -q "$data/applications" 2>/dev/null || true
    touch -c "$data/icons/hicolor"
}

write_entry() {
    # Escaped once as a quoted argument, and once more as a value of the file.
    quoted=$(printf '%s' "$program/nextword" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    cat "$program/_internal/nextword.desktop"
    printf 'Exec="%s" %%F\n' "$quoted"
}

install_program() {
    [ -x "$source/nextword" ] || fail "Run this script where it came, beside the program nextword."
    mkdir -p "${program%/*}" "$commands" "${entry%/*}" "${icon%/*}"
    # The old version stays until the whole of the new one is there.
    trap 'chmod -Rf u+w "$program.new" || true; rm -rf "$program.new" "$program.old"' EXIT
    trap 'exit 1' HUP INT TERM
    rm -rf "$program.new" "$program.old"
    cp -RP "$source" "$program.new" || fail "Cannot copy Nextword to $program. Nothing has changed."
    chmod -R u+w "$program.new"
    [ ! -e "$program" ] || mv "$program" "$program.old"
    mv "$program.new" "$program"

    for name in nextword nextword-cli; do
        if [ -e "$commands/$name" ] && ! is_ours "$name"; then
            printf '%s is from another installation, and was left as it is.\n' "$commands/$name"
        else
            ln -sf "$program/$name" "$commands/$name"
        fi
    done
    cp "$program/_internal/resources/icons/nextword.svg" "$icon"
    write_entry >"$entry"
    refresh_menus
    printf 'Nextword is installed in %s, and is in your menu.\n' "$program"
    printf 'To remove it, run: "%s" --remove\n' "$program/install.sh"
}

remove_program() {
    for name in nextword nextword-cli; do
        if is_ours "$name"; then rm "$commands/$name"; fi
    done
    rm -rf "$program"
    rm -f "$entry" "$icon"
    refresh_menus
    printf 'Nextword is removed. Your settings and learned words stay in %s.\n' "$data/nextword"
}

case $* in
"") action=install_program ;;
--remove) action=remove_program ;;
*) fail "Run install.sh to install or upgrade Nextword, and install.sh --remove to remove it." ;;
esac
check_program_folder
"$action"
