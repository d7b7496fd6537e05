/** The benchmark page: every engine, timed on the visitor's own device. */

import { html, render, type TemplateResult } from 'lit';

import type { Diagnostics } from './api/diagnostics.ts';
import { createScreener } from './api/screener.ts';
import type { EngineName, Timing } from './protocol.ts';
import { Refusal } from './refusal.ts';

const ENGINES: Record<EngineName, string> = {
  cpu: 'Tuned, one CPU thread',
  webgpu: 'Tuned, GPU',
  rten: 'General, one CPU thread',
  wonnx: 'General, GPU',
};
const NAMES = Object.keys(ENGINES) as EngineName[];

const results = new Map<EngineName, Timing | string>();
let device: Diagnostics | undefined;
let isRunning = false;

async function measure(): Promise<void> {
  if (isRunning) return;
  isRunning = true;
  results.clear();
  const screener = await createScreener();
  device = await screener.diagnostics();
  for (const engine of NAMES) {
    results.set(engine, 'Measuring…');
    show();
    const refused = (error: unknown): string => Refusal.from(error).message;
    results.set(engine, await screener.timeEngine(engine).catch(refused));
  }
  screener.destroy();
  isRunning = false;
  show();
}

function row(engine: EngineName): TemplateResult {
  const result = results.get(engine) ?? 'Not measured';
  return html`<tr data-engine=${engine}>
    <th scope="row">${engine} <small>${ENGINES[engine]}</small></th>
    ${
      typeof result === 'string'
        ? html`<td colspan="2">${result}</td>`
        : html`<td>${result.firstMs.toFixed(0)} ms</td>
            <td>${result.medianMs.toFixed(1)} ms <small>${result.runs} runs</small></td>`
    }
  </tr>`;
}

function describe({ browser, cores, adapter }: Diagnostics): TemplateResult {
  const kind = adapter?.software ? 'software' : 'hardware';
  const gpu = adapter ? `${adapter.vendor} ${adapter.architecture} (${kind})` : 'none';
  return html`<p><small>${cores} cores. WebGPU adapter: ${gpu}. ${browser}</small></p>`;
}

function show(): void {
  render(
    html`
      <p><button type="button" aria-disabled=${isRunning} @click=${measure}>Measure</button></p>
      <table aria-live="polite" aria-busy=${isRunning}>
        <thead>
          <tr>
            <th scope="col">Engine</th>
            <th scope="col">First run</th>
            <th scope="col">Median</th>
          </tr>
        </thead>
        <tbody>
          ${NAMES.map(row)}
        </tbody>
      </table>
      ${device && describe(device)}
    `,
    document.getElementById('bench') as HTMLElement,
  );
}

show();
