from rummyscan.cli import main

raise SystemExit(main())
