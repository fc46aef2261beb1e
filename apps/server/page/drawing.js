// Pictures and plots.

export const sequential = [[41, 10, 89], [51, 84, 153], [26, 148, 148], [102, 201, 89], [255, 235, 51]];
export const diverging = [[13, 51, 140], [102, 158, 217], [247, 247, 247], [235, 133, 97], [140, 8, 26]];
export const grey = [[0, 0, 0], [255, 255, 255]];
const missing = [70, 70, 70];
const layers = [["direct", "#ffd24a"], ["two bounces", "#4ab8ff"], ["later", "#ff7a9c"]];

/** The range of the values that are numbers, less a share of them at each end. */
export function limitsOf(values, share = 0.01) {
  const step = Math.ceil(values.length / 20000) | 1;
  const sorted = Float32Array.from(values.filter((value, at) => at % step === 0 && !Number.isNaN(value))).sort();
  const [low, high] = [share, 1 - share].map((place) => sorted[Math.round(place * (sorted.length - 1))] ?? 0);
  return [low, high > low ? high : low + 1];
}

export function evenAboutZero([low, high]) {
  const reach = Math.max(-low, high);
  return [-reach, reach];
}

function palette(stops) {
  return Array.from({ length: 256 }, (_, shade) => {
    const place = (shade / 255) * (stops.length - 1);
    const stop = Math.min(Math.floor(place), stops.length - 2);
    return stops[stop].map((from, part) => from + (stops[stop + 1][part] - from) * (place - stop));
  });
}

function fillCanvas(figure, [height, width], colourAt) {
  const picture = new ImageData(width, height);
  picture.data.fill(255);
  for (let pixel = 0; pixel < width * height; ++pixel) picture.data.set(colourAt(pixel), 4 * pixel);
  Object.assign(figure.querySelector("canvas"), { width, height }).getContext("2d").putImageData(picture, 0, 0);
}

/** From three bytes for each pixel. */
export function drawPicture(figure, bytes, shape) {
  fillCanvas(figure, shape, (pixel) => bytes.subarray(3 * pixel, 3 * pixel + 3));
}

/** Fills a figure's canvas, and its colour bar if it has one. NaN is drawn as missing. */
export function drawMap(figure, values, shape, stops, [low, high]) {
  const colours = palette(stops);
  const shadeOf = (value) => Math.round(255 * Math.min(Math.max((value - low) / (high - low), 0), 1));
  fillCanvas(figure, shape, (pixel) => colours[shadeOf(values[pixel])] ?? missing);

  const bar = figure.querySelector(".bar");
  if (!bar) return;
  bar.style.borderImage = `linear-gradient(to right, ${stops.map((stop) => `rgb(${stop})`)}) 1`;
  const label = (value) => Object.assign(document.createElement("span"), { textContent: Number(value.toPrecision(3)) });
  bar.replaceChildren(...[low, (low + high) / 2, high].map(label));
}

/** Each layer's light against path, over five decades. */
export function drawResponse(svg, { values, shape: [, bins] }, stepM) {
  const [left, right, top, bottom, decades] = [60, 785, 15, 295, 5];
  const add = (tag, attributes, text = "") => {
    const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  };
  const peak = Math.ceil(Math.log10(Math.max(...values, 1e-12)));
  const xOf = (pathM) => left + ((right - left) * pathM) / (bins * stepM);
  const yOf = (light) => top + (bottom - top) * Math.min((peak - Math.log10(light)) / decades, 1);

  svg.replaceChildren();
  for (let decade = peak - decades; decade <= peak; ++decade) {
    const y = yOf(10 ** decade);
    add("line", { x1: left, x2: right, y1: y, y2: y });
    add("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, `1e${decade}`);
  }
  const tickM = 2 ** Math.ceil(Math.log2((bins * stepM) / 12));
  for (let pathM = 0; pathM <= bins * stepM; pathM += tickM) {
    add("text", { x: xOf(pathM), y: bottom + 18, "text-anchor": "middle" }, pathM);
  }
  add("text", { x: (left + right) / 2, y: bottom + 36, "text-anchor": "middle" }, "path, m");
  layers.forEach(([name, colour], layer) => {
    const row = Array.from(values.subarray(layer * bins, (layer + 1) * bins));
    add("polyline", { points: row.map((light, bin) => [xOf((bin + 0.5) * stepM), yOf(light)]).join(" "), stroke: colour });
    add("text", { x: right - 4, y: top + 18 * (layer + 1), "text-anchor": "end" }, name).style.fill = colour;
  });
}
