// Draws each plotly figure from its JSON, in the page's theme and at its width.
(() => {
  const NARROW = 520;
  const PRINTED = 640; // pixels between the margins of a sheet
  const PALETTES = {
    light: { ink: "#222832", grid: "#e3e6ea", control: "#f3f4f5" },
    dark: { ink: "#ced6dd", grid: "#39414b", control: "#48566b" },
  };

  function applyTheme(layout) {
    const { ink, grid, control } = PALETTES[document.documentElement.dataset.theme] ?? PALETTES.light;
    const base = layout.template.layout;
    base.paper_bgcolor = base.plot_bgcolor = "rgba(0,0,0,0)";
    base.font = { ...base.font, color: ink };
    for (const axis of ["xaxis", "yaxis"]) base[axis] = { ...base[axis], gridcolor: grid };
    for (const slider of layout.sliders ?? []) {
      slider.bgcolor = control;
      slider.currentvalue.font = { color: ink };
    }
  }

  function stackPanels(layout) {
    const panels = Object.keys(layout).filter((key) => key.startsWith("xaxis")).length;
    if (layout.xaxis.visible === false) {
      // Pictures have no axes to make room for, so they stay two abreast.
      const rows = Math.ceil(panels / 2);
      layout.height = rows * 170 + (layout.sliders ? 160 : 70);
      Object.assign(layout.grid, { rows, columns: 2, ygap: 0.2 });
      return;
    }
    layout.height += (panels - layout.grid.rows) * 300;
    Object.assign(layout.grid, { rows: panels, columns: 1, ygap: 0.35 });
  }

  async function draw(box) {
    const figure = JSON.parse(box.querySelector("script").textContent);
    applyTheme(figure.layout);
    if (figure.layout.grid && box.clientWidth < NARROW) stackPanels(figure.layout);
    const canvas = document.createElement("div");
    const old = box.querySelector(":scope > div");
    if (old) {
      Plotly.purge(old);
      old.remove();
    }
    box.style.minHeight = `${figure.layout.height}px`;
    box.style.setProperty("--print-zoom", Math.min(1, PRINTED / box.clientWidth));
    box.append(canvas);
    await Plotly.newPlot(canvas, figure);
    performance.mark("figure");
    box.dataset.drawn = document.documentElement.dataset.theme;
  }

  // One figure a turn, so that the text can be read and scrolled meanwhile.
  let queue = Promise.resolve();
  const pause = () => new Promise((resume) => setTimeout(resume));
  function drawAll() {
    for (const box of document.querySelectorAll(".plot")) {
      queue = queue.then(pause).then(() => draw(box)).catch(reportError);
    }
  }

  let theme = document.documentElement.dataset.theme;
  new MutationObserver(() => {
    if (theme === document.documentElement.dataset.theme) return;
    theme = document.documentElement.dataset.theme;
    drawAll();
  }).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  drawAll();
})();
