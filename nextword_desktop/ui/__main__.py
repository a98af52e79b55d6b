"""python -m nextword_desktop.ui"""

from nextword_desktop.ui.app import main

main()
