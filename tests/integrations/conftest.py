def pytest_configure(config):
    # LangChain's standard tests name the markers of plugins that are switched off here.
    for marker in ("benchmark", "vcr"):
        config.addinivalue_line("markers", marker)
