from tower_tui.cli import main

raise SystemExit(main())
