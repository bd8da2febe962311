// What a reload must not lose. The tree itself is the server's; this is the view of it, kept for each browser tab.

const keyOf = (name) => `${location.pathname}${name}`;

export const recall = (name) => JSON.parse(sessionStorage.getItem(keyOf(name)));

export const remember = (name, value) => sessionStorage.setItem(keyOf(name), JSON.stringify(value));
