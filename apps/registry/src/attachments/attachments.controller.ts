import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  exportSource,
  getGuide,
  getIcon,
  type InputOf,
  type OutputOf,
  setGuide,
  setIcon,
  type SourceExport,
  type SourceHandle,
  type SourceIcon,
} from '@sluice/contracts';
import { Attachments } from './attachments.ts';

@Controller()
export class AttachmentsController {
  constructor(private readonly attachments: Attachments) {}

  @Handles(getGuide)
  async guide(source: SourceHandle): Promise<OutputOf<typeof getGuide>> {
    return { guide: await this.attachments.guideOf(source) };
  }

  @Handles(getIcon)
  icon(source: SourceHandle): Promise<SourceIcon> {
    return this.attachments.iconOf(source);
  }

  @Handles(setGuide)
  async setGuide({ caller, input }: InputOf<typeof setGuide>): Promise<OutputOf<typeof setGuide>> {
    await this.attachments.setGuide(caller, input.slug, input.guide);
    return input;
  }

  @Handles(setIcon)
  setIcon({ caller, input }: InputOf<typeof setIcon>): Promise<SourceIcon> {
    return this.attachments.setIcon(caller, input);
  }

  @Handles(exportSource)
  export({ caller, input }: InputOf<typeof exportSource>): Promise<SourceExport> {
    return this.attachments.export(caller, input.slug);
  }
}
