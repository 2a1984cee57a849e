import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  addAdmin,
  addMember,
  changeMember,
  type InputOf,
  listMembers,
  listWorkspaces,
  type MemberView,
  type OutputOf,
  type Page,
  pageOf,
  removeMember,
  showMember,
  type WorkspaceView,
} from '@sluice/contracts';
import { SignOuts } from '../sign-ins/sign-outs.ts';
import { Members } from './members.ts';

@Controller()
export class PeopleController {
  constructor(
    private readonly members: Members,
    private readonly signOuts: SignOuts,
  ) {}

  @Handles(addAdmin)
  addAdmin({ workspace, personId }: InputOf<typeof addAdmin>): Promise<void> {
    return this.members.addFounder(workspace, personId);
  }

  @Handles(listWorkspaces)
  listWorkspaces({ caller, input }: InputOf<typeof listWorkspaces>): Page<WorkspaceView> {
    return pageOf(caller.workspaces ?? [], ({ slug }) => slug, input);
  }

  @Handles(listMembers)
  list({ caller, input }: InputOf<typeof listMembers>): Promise<Page<MemberView>> {
    return this.members.list(caller, input);
  }

  @Handles(showMember)
  show({ caller, input }: InputOf<typeof showMember>): Promise<MemberView> {
    return this.members.show(caller, input.person);
  }

  @Handles(addMember)
  add({ caller, input }: InputOf<typeof addMember>): Promise<MemberView> {
    return this.members.add(caller, input.person, input);
  }

  @Handles(changeMember)
  change({ caller, input }: InputOf<typeof changeMember>): Promise<MemberView> {
    return this.members.change(caller, input.person, input);
  }

  @Handles(removeMember)
  async remove({ caller, input }: InputOf<typeof removeMember>): Promise<OutputOf<typeof removeMember>> {
    const removed = await this.members.remove(caller, input.person);
    void this.signOuts.sweep();
    return removed;
  }
}
