// Draws each plotly figure from its JSON, in the page's theme and at its width.
(() => {
  const NARROW = 520;
  const PRINTED = 640; // pixels between the margins of a sheet
  const PALETTES = {
    light: { ink: "#222832", grid: "#e3e6ea", control: "#f3f4f5" },
    dark: { ink: "#ced6dd", grid: "#39414b", control: "#48566b" },
  };

  // The site's theme says "auto" until its own script has asked the system.
  function currentTheme() {
    const { theme } = document.documentElement.dataset;
    if (theme !== "auto") return theme in PALETTES ? theme : "light";
    return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  }

  function applyTheme(layout, { ink, grid, control }) {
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

  // Plotly's own way to a slider's step draws the figure twice; this draws it once.
  function showStep(canvas, frame) {
    const layout = { ...canvas.layout, ...frame.layout };
    for (const axis of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
      layout[axis] = { ...canvas.layout[axis], ...layout[axis], autorange: false };
    }
    const data = canvas.data.map((trace, i) => ({ ...trace, ...frame.data[i] }));
    return Plotly.react(canvas, data, layout);
  }

  async function draw(box) {
    const theme = currentTheme();
    if (box.dataset.drawn === theme) return;
    const figure = JSON.parse(box.querySelector("script").textContent);
    applyTheme(figure.layout, PALETTES[theme]);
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
    // With a play button, the slider must stay with the animation that it interrupts.
    const steps = figure.layout.updatemenus?.length ? [] : (figure.layout.sliders?.[0].steps ?? []);
    for (const step of steps) step.execute = false;
    await Plotly.newPlot(canvas, figure);
    canvas.on("plotly_sliderchange", ({ slider }) => {
      if (steps.length) showStep(canvas, structuredClone(figure.frames[slider.active]));
    });
    performance.mark("figure");
    box.dataset.drawn = theme;
  }

  // One figure a turn, so that the text can be read and scrolled meanwhile.
  let queue = Promise.resolve();
  const pause = () => new Promise((resume) => setTimeout(resume));
  function drawAll() {
    for (const box of document.querySelectorAll(".plot")) {
      queue = queue.then(pause).then(() => draw(box)).catch(reportError);
    }
  }

  new MutationObserver(drawAll).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  drawAll();
})();
