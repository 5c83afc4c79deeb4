// All that the reader has chosen. It is kept after the # of the address, and everything is drawn
// from there, so Back, a reload and a copied link show what the controls say.
import { element } from "./elements.js";

let settings = new URLSearchParams(location.hash.slice(1));
const followers = [];

export function setting(name) {
	return settings.get(name) || "";
}

function tellFollowers() {
	for (const follower of followers) {
		const values = JSON.stringify(follower.names.map(setting));
		if (values !== follower.values) {
			follower.values = values;
			follower.draw();
		}
	}
}

// Draws now, and whenever one of those settings has changed.
export function follow(names, draw) {
	followers.push({ names, draw });
	tellFollowers();
}

// A step can be undone with Back.
export function change(changes, isStep) {
	const before = `${settings}`;
	for (const [name, value] of Object.entries(changes)) {
		if (value) settings.set(name, value);
		else settings.delete(name);
	}
	if (`${settings}` === before) return;
	try {
		history[isStep ? "pushState" : "replaceState"](null, "", `#${settings}`);
	} catch {
		// A bug tracker's preview may forbid it, and the page works without.
	}
	tellFollowers();
}

export function searchBox(name, words) {
	const box = element("input", {
		type: "search",
		placeholder: words,
		ariaLabel: words,
		autocomplete: "off",
		oninput: () => change({ [name]: box.value }),
	});
	follow([name], () => {
		if (box.value !== setting(name)) box.value = setting(name);
	});
	return box;
}

// What is in such a box, ready to look for in lower-case text.
export function sought(name) {
	return setting(name).trim().toLowerCase();
}

addEventListener("popstate", () => {
	settings = new URLSearchParams(location.hash.slice(1));
	tellFollowers();
});
