import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  assertRunsInstall,
  checkRootKey,
  type InputOf,
  type OutputOf,
  rotateVault,
  type VaultRotation,
} from '@sluice/contracts';
import { RollCall } from './roll-call.ts';
import { Rotation } from './rotation.ts';

@Controller()
export class RotationController {
  constructor(
    private readonly rotation: Rotation,
    private readonly rollCall: RollCall,
  ) {}

  @Handles(rotateVault)
  async rotate({ caller }: InputOf<typeof rotateVault>): Promise<VaultRotation> {
    assertRunsInstall(caller, "rotates the vault's keys");
    return this.rotation.run();
  }

  @Handles(checkRootKey)
  async check({ keyId }: InputOf<typeof checkRootKey>): Promise<OutputOf<typeof checkRootKey>> {
    return this.rollCall.answer(keyId);
  }
}
