import { CardDialog } from './card-dialog.ts';
import { CaseBar } from './case/case-bar.ts';
import { ExampleDialog } from './cause/example-dialog.ts';
import { CorvisPanel } from './corvis/corvis-panel.ts';
import { ExamPlayer } from './corvis/exam-player.ts';
import { ExamWorklist } from './corvis/exam-worklist.ts';
import { EyesTable } from './corvis/eyes-table.ts';
import { TypedValues } from './corvis/typed-values.ts';
import { define } from './define.ts';
import { Device } from './device.ts';
import { FollowUpPanel } from './follow-up/follow-up-panel.ts';
import { HomePage } from './home/home-page.ts';
import { KeraScreen } from './kera-screen.ts';
import { CameraDialog } from './photo/camera-dialog.ts';
import { PhotoViewer } from './photo/photo-viewer.ts';
import { PhotosPanel } from './photo/photos-panel.ts';
import { CaseSummary } from './work-up/case-summary.ts';
import { MedicationCard } from './work-up/medication-card.ts';
import { WorkUpPanel } from './work-up/work-up-panel.ts';

const ELEMENTS = {
  'kera-screen-camera': CameraDialog,
  'kera-screen-card': CardDialog,
  'kera-screen-case-bar': CaseBar,
  'kera-screen-home': HomePage,
  'kera-screen-corvis': CorvisPanel,
  'kera-screen-device': Device,
  'kera-screen-example': ExampleDialog,
  'kera-screen-eyes': EyesTable,
  'kera-screen-player': ExamPlayer,
  'kera-screen-typed': TypedValues,
  'kera-screen-worklist': ExamWorklist,
  'kera-screen-photos': PhotosPanel,
  'kera-screen-viewer': PhotoViewer,
  'kera-screen-medication': MedicationCard,
  'kera-screen-summary': CaseSummary,
  'kera-screen-work-up': WorkUpPanel,
  'kera-screen-follow-up': FollowUpPanel,
  'kera-screen': KeraScreen,
};

export function defineElements(): void {
  define(ELEMENTS);
}
