from adaptive_fetch_cli import main

if __name__ == "__main__":
    raise SystemExit(main())
