// The panel from which someone with only the page reads the task, asks the
// shopper and finishes.

const part = (id) => document.getElementById(id);

let used = 0;

/** @param {{instruction: string, turn: number, max_turns: number, finished: boolean, message: string}} task */
export function showTask(task) {
  const open = !task.finished && task.turn < task.max_turns;
  if (part("task").hidden) part("ending").open = matchMedia("(min-width: 800px)").matches;
  if (!open) part("ending").open = !task.finished;
  used = task.turn;
  part("task").hidden = false;
  part("instruction").textContent = task.instruction;
  part("turns").textContent = task.finished ? "Finished" : `${task.turn} of ${task.max_turns} turns used`;
  const warning = open && task.turn === task.max_turns - 1 ? "This is your last turn. After it you can only finish." : "";
  part("message").textContent = `${task.message} ${warning}`.trim();
  part("choices").disabled = task.finished;
  for (const button of part("choices").querySelectorAll("[value=needs_confirmation], [value=ask_user]")) button.disabled = !open;
  // A dashboard that frames the page cannot tell from the verdict that a last answer was refused.
  if (task.finished) parent.postMessage("finished", "*");
}

/** @param {(turn: () => object) => void} note takes each choice, as a turn yet to be numbered */
export function watchTask(note) {
  for (const button of part("choices").querySelectorAll("button")) {
    button.addEventListener("click", () => {
      const text = button.value === "needs_confirmation" ? "" : part("answer").value;
      if (button.value === "ask_user") {
        if (!text.trim()) return part("answer").focus();
        part("answer").value = ""; // Left there, it would be sent as the answer.
      }
      note(() => ({ turn: used + 1, kind: button.value, text }));
    });
  }
}
