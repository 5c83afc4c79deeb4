// The page is complete without any of this.
import { addCallers } from "./callers.js";
import { addFlame } from "./flame.js";
import { addRanking } from "./ranking.js";
import { loadSamples } from "./samples.js";
import { enliven } from "./tables.js";
import { addTimeline } from "./timeline.js";

function explore(data) {
	const table = document.getElementById("ranking");

	addRanking(data, table, enliven(table));
	addFlame(data);
	addCallers(data);
	if (data.periods.length > 0) addTimeline(data);
}

const samples = document.getElementById("samples");

for (const table of document.querySelectorAll("table:not(#ranking)")) enliven(table);
if (samples) explore(loadSamples(samples.textContent));
