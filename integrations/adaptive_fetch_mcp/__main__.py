from adaptive_fetch_mcp import main

if __name__ == "__main__":
    raise SystemExit(main())
