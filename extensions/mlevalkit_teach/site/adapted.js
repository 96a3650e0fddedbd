// The checker's replies know nothing of what this site leaves out, so they are mended as they come.
new MutationObserver(() => {
  for (const link of document.querySelectorAll(".mk-study a")) {
    if (MK_ABSENT.some((page) => link.pathname.endsWith(page))) link.replaceWith(...link.childNodes);
  }
  if (MK_SOLUTIONS) return;
  for (const button of document.querySelectorAll('button[value="solution"]')) button.style.display = "none";
}).observe(document, { childList: true, subtree: true });
