import "./forms.js";
import "./keys.js";
import { followDaemon } from "./live.js";
import { $ } from "./page.js";
import { assistEntry } from "./entry.js";
import { acceptUploads, reportUnsent } from "./uploads.js";
import { Viewer } from "./viewer.js";

const viewer = $("#canvas") && new Viewer($("#canvas"));
if ($("#entry [name=sender]")) assistEntry($("#entry"), viewer);
if ($("#drop")) acceptUploads($("#drop"), $("#uploads"));
else reportUnsent();
if ($("#figures")) followDaemon();

// A page from the browser's memory would show the filters as they were left, over the results of others.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
