// Runs at the end of a report. The address's fragment names the scenario in browser.sh.
{
  const find = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const cellsOf = (row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent).join("|");

  const same = (actual, expected) => {
    if (actual !== expected) throw new Error(`got ${actual}, expected ${expected}`);
  };
  const says = (selector, ...parts) => {
    const text = find(selector).textContent;
    for (const part of parts) {
      if (!text.includes(part)) throw new Error(`${selector} lacks "${part}": ${text.slice(0, 600)}`);
    }
  };
  const set = (selector, value, event) => {
    find(selector).value = value;
    find(selector).dispatchEvent(new Event(event));
  };

  const hover = (chart) => {
    const box = find(`[data-chart=${chart}] g path`).getBoundingClientRect();
    find(`[data-chart=${chart}] > svg`).dispatchEvent(
      new PointerEvent("pointermove", { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 }));
  };

  const save = (chart) => {
    let saved = null;
    URL.createObjectURL = (blob) => ((saved = blob), "");
    HTMLAnchorElement.prototype.click = () => {};
    find(`[data-chart=${chart}] button`).click();
    return saved;
  };

  const checkEveryChart = () => {
    for (const chart of draw()) {
      const text = svgText(chart);
      same(new DOMParser().parseFromString(text, "image/svg+xml").querySelector("parsererror"), null);
      same(/NaN|undefined|Infinity/.exec(text)?.[0], undefined);
    }
    same(/NaN|undefined|Infinity/.exec(find("main").textContent)?.[0], undefined);
    same(document.documentElement.scrollWidth <= innerWidth, true);
  };

  const scenarios = {
    vendors() {
      says(".verdict", "alpha is 4.00× as fast as beta");
      says("#summary", "8 of 8 problems", "best on large (8.00×)", "worst on small (2.00×)", "80% of the roof, against 20%");
      same(cellsOf(find("#scores tbody tr")), "Overall|8|501.00×|12.50.25×");
      says("#left-out", "2 problems left out", "beta: skip: no such kernel", "beta: fail: wrong tail");
      says("#warnings", "did not finish", "The load was 7.", "beta has “powersave”", "wrong result or crashed, such as p9");
      says("[data-chart=roofline]", "L2 125 GB/s", "DRAM 31 GB/s", "f32 400 Gop/s");
      says("[data-chart=bandwidth]", "L2 125 GB/s");
      says("[data-chart=scaling]", "alpha: 1.60×, 80% efficient");
      same(all("#machines .differs").map(cellsOf).at(-1), "governor|performance|powersave");

      hover("roofline");
      says("#tooltip", "small/n0", "p0", "100 GB/s");
      same(save("roofline").size > 2000, true);

      set("[name=baseline]", "beta", "change");
      same(cellsOf(find("#scores tbody tr")), "Overall|8|504.00×|12.51.00×");
      set("[name=family]", "small", "change");
      says(".verdict", "2.00×");

      set("#rows input", "BETA large threads=2", "input");
      same(all("#rows tbody tr").length, 5);
      for (const first of ["n1", "n7"]) {
        all("#rows th button").find((button) => button.textContent === "µs").click();
        says("#rows tbody tr", `large/${first}`);
      }

      const background = () => find("[data-chart] rect").getAttribute("fill");
      const before = background();
      find("#theme").click();
      same(background() !== before, true);
    },
    cold() {
      says("[data-chart=roofline]", "L2 140 GB/s", "DRAM 50 GB/s");
    },
    markup() {
      says("h1", "<img src=x onerror=alert(2)>&amp;");
      says("#summary", "\x3c/script>\x3cscript>alert(1)");
      says("#rows", "<b>small/n0");
      says("#warnings", "hostile: no .meta.yaml");
      hover("roofline");
      same(all("img, b").length, 0);
    },
    fleet() {
      same(all(".card").length, 1);
      says("#summary", "Of 20 nodes, these are slower than their fellows: node07, node13.");
      says("#warnings", "Slow node: node07 runs at 80%", "node13");
      same(find("[data-chart=nodes]").textContent.match(/\(slow\)/g).length, 2);
    },
    shards() {
      says(".verdict", "scores 50 GB/s", "over 10 problems");
    },
    large() {
      says("#rows", "1–25 of 100,000 rows");
      same(all("*").length < 10000, true);
    },
    real() {
      says(".verdict", "builtin scores", "of the roof");
      says("[data-chart=roofline]", "L1 ", "DRAM ", "f32 ");
      says("#machines", "compiler");
    },
    untimed() {
      says(".verdict", "No row here has a time.");
      says("#rows", "pass");
    },
  };

  let outcome = "ok";
  try {
    checkEveryChart();
    scenarios[location.hash.slice(1)]();
  } catch (error) {
    outcome = error.stack.replaceAll("\n", " ");
  }
  document.documentElement.textContent = `\noutcome: ${outcome}\n`;
}
