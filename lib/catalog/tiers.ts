export const TIERS = ['L1', 'L2', 'L3', 'L4', 'L5'] as const;
export type Tier = (typeof TIERS)[number];

export const TIER_NAMES: Record<Tier, string> = {
  L1: 'operational',
  L2: 'tactical',
  L3: 'strategic',
  L4: 'safety-critical',
  L5: 'supreme',
};

export const STATUSES = ['active', 'standby', 'deprecated'] as const;
export type Status = (typeof STATUSES)[number];
