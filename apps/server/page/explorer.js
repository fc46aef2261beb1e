// Asks the server for what the controls describe, and shows it.

import { diverging, drawMap, drawPicture, drawResponse, evenAboutZero, grey, limitsOf, sequential } from "./drawing.js";

const arrayKinds = { F32: Float32Array, I16: Int16Array, U8: Uint8Array };
const mostChannelsShown = 12;

const byId = (id) => document.getElementById(id);
const form = byId("controls");
const caption = (figure, text) => (figure.querySelector("figcaption").textContent = text);
const problems = new Map();
let flight = null;

async function get(path, parameters = {}) {
  const token = byId("token").value;
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { headers });
  if (response.status === 401) byId("token-row").hidden = false;
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function getTensors(path, parameters) {
  const body = await (await get(path, parameters)).arrayBuffer();
  const start = 8 + new DataView(body).getUint32(0, true);
  const { __metadata__, ...header } = JSON.parse(new TextDecoder().decode(body.slice(8, start)));
  const tensor = ({ dtype, shape, data_offsets: [begin, end] }) => ({
    shape,
    values: new arrayKinds[dtype](body.slice(start + begin, start + end)),
  });
  return Object.fromEntries(Object.entries(header).map(([name, entry]) => [name, tensor(entry)]));
}

/** A function that runs `work` one call at a time, skips all but the last waiting call, and shows any failure. */
function latestOnly(work) {
  let waiting = null;
  let running = false;
  return async (...parameters) => {
    waiting = parameters;
    if (running) return;
    for (running = true; waiting; ) {
      const now = waiting;
      waiting = null;
      problems.set(work, await work(...now).then(() => "", (error) => error.message));
      byId("problem").textContent = [...new Set(problems.values())].join(" ").trim();
    }
    running = false;
  };
}

function showChannels({ raw, frequency_hz, phase_rad }) {
  const [count, height, width] = raw.shape;
  const limits = limitsOf(raw.values, 0.02);
  const signed = limits[0] < -0.2 * limits[1];
  const shown = Math.min(count, mostChannelsShown);
  const figures = Array.from({ length: shown }, (_, place) => {
    const channel = Math.floor((place * count) / shown);
    const figure = byId("true").cloneNode(true);
    figure.removeAttribute("id");
    const [megahertz, degrees] = [frequency_hz.values[channel] / 1e6, (phase_rad.values[channel] * 180) / Math.PI];
    caption(figure, `Raw ${channel}: ${Number(megahertz.toPrecision(4))} MHz, ${degrees.toFixed(0)}°`);
    const values = raw.values.subarray(channel * height * width, (channel + 1) * height * width);
    drawMap(figure, values, [height, width], signed ? diverging : grey, signed ? evenAboutZero(limits) : limits);
    return figure;
  });
  byId("channels").replaceChildren(...figures);
}

function showViews({ values, shape: [count, height, width] }) {
  const figures = Array.from({ length: count }, (_, column) => {
    const figure = byId("true").cloneNode(true);
    figure.removeAttribute("id");
    figure.querySelector(".bar").remove();
    caption(figure, `Middle row, view ${column}`);
    drawPicture(figure, values.subarray(3 * column * height * width), [height, width]);
    return figure;
  });
  byId("channels").replaceChildren(...figures);
}

function compare(truth, decoded, shape, name, errorUnit, errorScale) {
  const error = decoded.map((value, pixel) => errorScale * (value - truth[pixel]));
  const limits = limitsOf(truth.some(Number.isFinite) ? truth : decoded);
  drawMap(byId("true"), truth, shape, sequential, limits);
  drawMap(byId("decoded"), decoded, shape, sequential, limits);
  drawMap(byId("error"), error, shape, diverging, evenAboutZero(limitsOf(error, 0.03)));
  caption(byId("true"), `True ${name}`);
  caption(byId("decoded"), `Decoded ${name}`);
  caption(byId("error"), `Decoded less true, ${errorUnit}`);
}

const showFrame = latestOnly(async () => {
  const frame = await getTensors("explorer/frame", new FormData(form));
  if (frame.views) {
    const truth = frame.disparity_px.values.map((disparity, pixel) => (frame.valid.values[pixel] ? disparity : NaN));
    compare(truth, frame.decoded_disparity_px.values, frame.valid.shape, "disparity, px", "px", 1);
    showViews(frame.views);
  } else {
    const [trueM, decodedM] = [frame.z_m, frame.decoded_z_m].map(({ values }) => values.map((z) => z || NaN));
    compare(trueM, decodedM, frame.z_m.shape, "z, m", "mm", 1000);
    showChannels(frame);
  }
});

function showMoment() {
  if (!flight?.slices) return;
  const [, height, width] = flight.slices.shape;
  const [startM, stepM] = flight.start_and_step_m.values;
  const slice = byId("moment").valueAsNumber;
  const pathM = startM + (slice + 0.5) * stepM;
  const shades = flight.slices.values.subarray(slice * height * width, (slice + 1) * height * width);
  drawMap(byId("flight"), shades, [height, width], grey, [0, 255]);
  caption(byId("flight"), `Light in flight: ${pathM.toFixed(2)} m of path, ${(pathM / 0.299792458).toFixed(1)} ns`);
}

const showFlight = latestOnly(async () => {
  flight = await getTensors("explorer/flight", { view: form.view.value });
  byId("flight").hidden = byId("response").hidden = !flight.slices;
  if (!flight.slices) return;
  Object.assign(byId("moment"), { max: flight.slices.shape[0] - 1, value: flight.slices.shape[0] >> 2 });
  showMoment();
});

const showResponse = latestOnly(async (pixel) => {
  const { layers, step_m } = await getTensors("explorer/response", { view: form.view.value, ...pixel });
  drawResponse(byId("response").querySelector("svg"), layers, step_m.values[0]);
  caption(byId("response"), `Impulse response of pixel (${pixel.x}, ${pixel.y}), 1/m² in each bin`);
});

function showSettings() {
  for (const output of form.querySelectorAll("output")) output.value = output.nextElementSibling.value;
}

const start = latestOnly(async () => {
  const info = await (await get("v1/info")).json();
  form.view.replaceChildren(...info.names.map((name, index) => new Option(name, index)));
  form.camera.replaceChildren(form.camera.options[0], ...info.camera_presets.map((name) => new Option(name)));
  await showFrame();
  await showFlight();
});

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (!target.name) return;
  showSettings();
  showFrame();
  if (target.name !== "view") return;
  byId("response").querySelector("svg").replaceChildren();
  showFlight();
});
byId("token").addEventListener("change", () => start());
byId("moment").addEventListener("input", showMoment);
document.querySelector("main").addEventListener("click", ({ target, offsetX, offsetY }) => {
  if (!(target instanceof HTMLCanvasElement) || !flight?.slices) return;
  const place = (offset, shown, size) => Math.min(Math.floor((Math.max(offset, 0) / shown) * size), size - 1);
  const pixel = { x: place(offsetX, target.clientWidth, target.width), y: place(offsetY, target.clientHeight, target.height) };
  // The flight is shown as it was rendered, and all else through the camera's lens.
  showResponse(target.closest("#flight") ? pixel : { ...pixel, camera: form.camera.value });
});
showSettings();
start();
