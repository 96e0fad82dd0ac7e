"""Selectors for where a page says that its content is, or where a script will put it."""

MAIN = "main, [role=main]"
APP_MOUNTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, #app-root, #application,"
    " #mount, #q-app, app-root, [ng-app], [ng-view], [ui-view]"
)
SKELETON = "[class*=keleton], [class*=shimmer], .animate-pulse:empty"
WAITING = (
    f"{SKELETON}, [aria-busy=true], [class*=spinner], [v-cloak], [ng-cloak],"
    " [hx-trigger*=load], [hx-trigger^=revealed], [hx-trigger^=intersect], turbo-frame[src],"
    " include-fragment"
)
