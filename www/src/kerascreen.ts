/** The public module. It defines `<kera-screen>` and exports the API that the element uses. */

// The generated types need this of every project that reads them.
/// <reference lib="esnext.disposable" preserve="true" />

import { defineElements } from './ui/elements.ts';

defineElements();

export type { Card, Cause, Evidence, RefusalCode } from '../generated/core.js';
export type {
  Case,
  CaseSummary,
  Corrections,
  DrugClass,
  FollowUpFinding,
  Medication,
  Signs,
  SignsFinding,
} from '../generated/core.js';
export type { BatchInput, Finding, PatientCase, Report } from '../generated/report.js';
export type { CaseRequest } from './api/report.ts';
export type { CallOptions } from './api/bridge.ts';
export type { Diagnostics } from './api/diagnostics.ts';
export { loadTranslation, type Translation } from './api/language.ts';
export { useBundledFiles } from './api/worker-files.ts';
export { createScreener } from './api/screener.ts';
export type { Network, Preview, Screener, ScreenerOptions } from './api/screener.ts';
export type { History, Keratoconus, Parameters, Scale } from '../generated/core.js';
export type { CorvisResult, DeviceValues } from './corvis-protocol.ts';
export type { FromFrame, ToFrame } from './frame-protocol.ts';
export type { EngineChoice, EngineName, PhotoResult, Progress, Timing } from './protocol.ts';
export type { PackInfo, PackRole } from '../generated/core.js';
export type {
  CauseExample,
  FollowUpExample,
  ListedPack,
  NamedPacks,
  PackList,
} from './packs-protocol.ts';
export type { Choices, Review } from '../generated/learn.js';
export type { Lesson, LessonInput, ReadOptions } from './api/lesson.ts';
export type { TeachInput, TestInput } from './api/teach.ts';
export type { Contest, Results, Taught, TeachFile, TestReport } from './teach-protocol.ts';
export type { KeraScreen } from './ui/kera-screen.ts';
export { EVENT_NAMES, HOST_ATTRIBUTES, HOST_METHODS } from './ui/widget/contract.ts';
export type { EventDetails, EventName, KeraScreenEventMap } from './ui/widget/contract.ts';
export type { FollowUpInput } from './work-up-protocol.ts';
export { Refusal } from './refusal.ts';
