"""Selectors for where a page says that its content is, or where a framework will put it."""

MAIN = "main, [role=main]"
APP_MOUNTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, #app-root, #application,"
    " #mount, #q-app, app-root, [ng-app], [ng-view], [ui-view]"
)
