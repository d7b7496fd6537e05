import { html, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';

import { dialog } from '../dialog.ts';
import { icon } from '../icons.ts';
import { Part } from '../part.ts';

const CAMERA: MediaTrackConstraints = { facingMode: 'environment', width: 4096, height: 3072 };

/** A camera inside the page, because a phone often kills a page while its camera app is open. */
export class CameraDialog extends Part {
  @state() private phase: 'opening' | 'live' | 'unavailable' = 'opening';
  @query('dialog') private dialog!: HTMLDialogElement;
  @query('video') private video!: HTMLVideoElement;
  @query('input') private cameraApp!: HTMLInputElement;
  #stream: MediaStream | undefined;

  async open(): Promise<void> {
    // Over plain HTTP a page gets no camera, but it may still ask for the camera app.
    if (!isSecureContext) {
      this.cameraApp.click();
      return;
    }
    this.phase = 'opening';
    this.dialog.showModal();
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: CAMERA });
      this.#stop();
      this.video.srcObject = this.#stream = stream;
      await this.video.play();
      this.phase = 'live';
    } catch {
      this.phase = 'unavailable';
    }
    if (!this.dialog.open || !this.isConnected) this.#stop();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stop();
  }

  protected override render(): TemplateResult {
    const { text } = this;
    const isUnavailable = this.phase === 'unavailable';
    const body = html`
      <p role="alert" ?hidden=${!isUnavailable}>${text.camera.unavailable}</p>
      <div class="camera" ?hidden=${isUnavailable}>
        <video muted playsinline></video>
        <button
          type="button"
          class="primary"
          ?disabled=${this.phase !== 'live'}
          @click=${this.#capture}
        >
          ${icon('camera')} ${text.camera.shutter}
        </button>
      </div>
    `;
    return html`
      ${dialog(text, text.camera.title, body, () => this.#stop())}
      <input
        type="file"
        accept="image/*"
        capture="environment"
        hidden
        @change=${this.#takeFromApp}
      />
    `;
  }

  async #capture(): Promise<void> {
    const canvas = new OffscreenCanvas(this.video.videoWidth, this.video.videoHeight);
    canvas.getContext('2d')?.drawImage(this.video, 0, 0);
    this.dialog.close();
    const photo = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.95 });
    this.emit('files', [
      new File([photo], this.text.camera.fileName(new Date()), { type: photo.type }),
    ]);
  }

  #takeFromApp(): void {
    this.emit('files', [...(this.cameraApp.files ?? [])]);
    this.cameraApp.value = '';
  }

  #stop(): void {
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
    this.#stream = undefined;
  }
}
