import { Controller } from '@nestjs/common';
import { Handles, Hears } from '@sluice/bus';
import {
  findLinkOrigin,
  type InputOf,
  type LinkOrigin,
  resourcesChanged,
  shareSessionNews,
  type SourceHandle,
} from '@sluice/contracts';
import { ResourceLocator } from '../resources/resource-locator.ts';
import { ChangeNotices } from './change-notices.ts';
import { SessionNews } from './session-news.ts';

@Controller()
export class NoticesController {
  constructor(
    private readonly notices: ChangeNotices,
    private readonly news: SessionNews,
    private readonly locator: ResourceLocator,
  ) {}

  @Hears(resourcesChanged)
  resourcesChanged(source: SourceHandle): Promise<void> {
    return this.notices.resourcesChangedAt(source);
  }

  @Handles(shareSessionNews)
  hearNews(news: InputOf<typeof shareSessionNews>): Promise<boolean> {
    return this.news.apply(news);
  }

  @Handles(findLinkOrigin)
  findLinkOrigin({ credentialId, uri }: InputOf<typeof findLinkOrigin>): LinkOrigin | null {
    return this.locator.originOf(credentialId, uri);
  }
}
