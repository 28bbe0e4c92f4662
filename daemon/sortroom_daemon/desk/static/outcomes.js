// By a form's data-done: what to say about the API's answer, and where to go on.

import { ask } from "./messages.js";
import { plural } from "./page.js";

const place = (record) => record.status === "filed" ? record.department : { deleted: "the trash", split: "the originals" }[record.status] ?? record.status;
const lies = (record) => `${record.original_name} is in ${place(record)}.`;
const waiting = (answer) => (answer.filed?.length ? ` That filed ${plural(answer.filed.length, "waiting scan")} too.` : "")
  + (answer.still_checking ? ` Still checking ${answer.still_checking} more.` : "");

export const OUTCOMES = {
  confirmed: ({ change, documents: [record], taught, ...rest }) => change
    ? { text: `Saved. ${lies(record)}${taught ? ` Learned ${record.sender}.` : ""}${waiting(rest)}`, undo: change }
    : { text: "Nothing was changed.", bad: true },
  changed: ({ change, documents }) => ({ text: `Changed ${plural(documents.length, "document")}.`, undo: change }),
  deleted: (record) => ({ text: lies(record), undo: record.change }),
  restored: (record) => ({ text: lies(record) }),
  erased: ({ documents }) => ({ text: `Erased ${plural(documents.length, "document")}.` }),
  returned: ({ change, documents: [record] }) => ({ text: `Handed back ${record.original_name}.`, undo: change }),
  retried: (record) => ({ text: record.status === "failed" ? `${record.original_name} has failed again.` : lies(record) }),
  rearranged: (records) => {
    const next = records.find((record) => record.status === "review");
    return { text: records.map(lies).slice(0, 5).join(" "), undo: records[0].change, next: next ? `/review/${next.id}` : `/documents/${records[0].id}` };
  },
  taught: (lesson) => ({
    text: `Learned ${lesson.sender}, whose mail goes to ${lesson.department}.${waiting(lesson)}`
      + (lesson.rival ? ` This logo also matches ${lesson.rival}, so it names neither by itself.` : ""),
    undo: lesson.change,
  }),
  invited: async ({ invitation }) => {
    await ask("Send them this link. It lets them choose a password, once and within a week.", [], `${location.origin}/welcome?invitation=${invitation}`);
  },
  token: async ({ token }) => {
    await ask("Copy the token now. It is not shown again.", [], token);
  },
  entered: () => sessionStorage.clear(),
  left: () => {
    sessionStorage.clear();
    location.assign("/");
    return new Promise(() => {});
  },
};
