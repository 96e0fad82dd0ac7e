"""The scripts of all cases, by the file that they are recorded to.

Write each expectation from the contract, as what must be present or absent: never from our output.
"""

from . import browser, content, contract, keys, ladder, options, platforms, safety, verdicts

GROUPS = {
    module.__name__.rpartition(".")[2]: module.SCRIPTS
    for module in (contract, verdicts, content, options, ladder, browser, safety, platforms, keys)
}
