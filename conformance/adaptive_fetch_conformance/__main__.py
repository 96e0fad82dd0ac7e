from adaptive_fetch_conformance import main

raise SystemExit(main())
