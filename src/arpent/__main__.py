from arpent.ui.cli.main import main

main()
