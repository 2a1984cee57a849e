import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import { addAdmin, type Caller, DEFAULT_WORKSPACE, SluiceError } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { WorkspaceRow } from './workspace.row.ts';

@Injectable()
export class Workspaces {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  async create({ person, workspace }: Caller, slug: string): Promise<{ slug: string }> {
    if (workspace !== DEFAULT_WORKSPACE) {
      throw new SluiceError('forbidden', `Only an admin of "${DEFAULT_WORKSPACE}" may make a workspace.`);
    }
    await this.database.write(async (manager) => {
      if (await manager.existsBy(WorkspaceRow, { slug })) {
        throw new SluiceError(
          'workspace_exists',
          `A workspace "${slug}" exists already. Choose another name.`,
        );
      }
      await manager.insert(WorkspaceRow, { slug });
    });
    try {
      await this.bus.request(addAdmin, { workspace: slug, personId: person.id });
    } catch (error) {
      // A membership that may exist must not carry over to whoever takes the name next.
      if (!(error as SluiceError).isInDoubt) {
        await this.database.write((manager) => manager.delete(WorkspaceRow, { slug }));
      }
      throw error;
    }
    return { slug };
  }
}
