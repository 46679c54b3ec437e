from marscope_tui.cli import main

main()
