"""What a site's own template calls the page. This is the same in every language."""

from turbohtml import Document

from adaptive_fetch.contract.result import Metadata

# Names of a body, or last parts of a canonical address, without their hyphens and underscores.
_NAMES = {
    "not_found": "404 404html error404 404error page404 404page template404 notfound pagenotfound"
    " notfoundpage errornotfound cmsnorouteindex cmsindexnoroute",
    "login": "login signin loginpage pagelogin signinpage pageuserlogin customeraccountlogin",
    "server_error": "error500 error503 maintenancepage maintenancemode neterror",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}


def role(document: Document, metadata: Metadata) -> str | None:
    names = [(metadata.canonical_url or "").partition("?")[0].rstrip("/").rpartition("/")[2]]
    if names[0].isdigit() and (metadata.canonical_url or "").rstrip("/").count("/") > 3:
        names = []  # The number of an issue or an episode.
    for element in filter(None, (document.root, document.select_one("body"))):
        names += f"{element.attr('class') or ''} {element.attr('id') or ''}".split()[:60]
    bare = (name.lower().replace("-", "").replace("_", "").replace(".", "") for name in names)
    return next((_ROLES[name] for name in bare if name in _ROLES), None)
