// The arrow keys, the space bar and a presenter's clicker move one slide.
addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const slides = [...document.querySelectorAll("section")];
  const shown = slides.findIndex((slide) => slide.getBoundingClientRect().bottom > innerHeight / 2);
  slides[shown + step]?.scrollIntoView();
});
