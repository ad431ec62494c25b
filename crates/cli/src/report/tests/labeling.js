// A visit that gives labels in every way, reloads the page, and saves them.

function answer(label) {
  type(one("#answer"), label);
  one("#answer").form.requestSubmit();
}

function giveLabels() {
  type(all(".name")[1], "seat");
  type(all(".name")[0], "crate");
  one("#answer").focus();
  answer('=1+1, "ü"');
  answer("");
  answer("Unknown");
  type(one("#answer"), "SE");
  press(one("#answer"), "ArrowDown");
  one("#answer").form.requestSubmit();

  one('.tile[aria-label$="segment 9"]').click();
  type(one("#details-class"), "4");
}

visit(async (seen) => {
  if (!sessionStorage.reloaded) {
    giveLabels();
    sessionStorage.reloaded = JSON.stringify(errors);
    return new Promise(() => location.reload());
  }
  errors.push(...JSON.parse(sessionStorage.reloaded));
  seen.shelves = all(".shelf").map((shelf) => [texts("h3", shelf)[0], all(".tile", shelf).length]);
  seen.question = one("#question-number").textContent;
  seen.command = one("#command").textContent;

  let saved;
  URL.createObjectURL = (blob) => (saved = blob);
  HTMLAnchorElement.prototype.click = () => {};
  seen.status = [one("#label-status").textContent];
  one("#save").click();
  seen.status.push(one("#label-status").textContent);
  seen.table = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await saved.arrayBuffer());
});
