import _ from "lodash";

export const DAY = { minimum: 2, target: 2, maximum: 4 };
export const OFF = { minimum: 0, target: 0, maximum: 0 };

/** `compute`, with these fields in its launch specification. */
export const computeWith = (launch = {}, more = {}) => ({
  product: "Linux/UNIX",
  subnetIds: ["subnet-1", "subnet-2"],
  instanceTypes: { ondemand: "m6i.large", spot: ["m6i.large", "m6a.large"] },
  launchSpecification: { imageId: "ami-1", securityGroupIds: ["sg-1", "sg-2"], ...launch },
  ...more,
});

export const GROUP = { region: "eu-central-1", capacity: DAY, compute: computeWith() };

export const scaleTo = ({ minimum, target, maximum }: Partial<typeof DAY>, cronExpression?: string) =>
  _.omitBy(
    {
      taskType: "scale",
      cronExpression,
      scaleMinCapacity: minimum,
      scaleTargetCapacity: target,
      scaleMaxCapacity: maximum,
    },
    _.isUndefined,
  );

export const NIGHTLY = { tasks: [scaleTo(OFF, "00 20 * * 1-5"), scaleTo(DAY, "00 7 * * 1-5")] };

export const officeHours = (window = {}) => ({
  timeZone: "Europe/Berlin",
  windows: [{ days: "Mon-Fri", from: "07:00", to: "20:00", capacity: DAY, ...window }],
  otherwise: OFF,
});

export const onCpu = (policyName = "busy", more = {}) => ({
  policyName,
  metricName: "CPUUtilization",
  namespace: "AWS/EC2",
  threshold: 80,
  action: { type: "adjustment", adjustment: 1 },
  ...more,
});

export const ecs = (more = {}) => ({ thirdPartiesIntegration: { ecs: { clusterName: "apps", ...more } } });
export const launching = (launch: object) => ({ compute: computeWith(launch) });
export const launched = (launchSpecification: object) => ({ compute: { launchSpecification } });

/** A Monday in January, in UTC. */
export const monday = (time: string) => `2030-01-07T${time}:00Z`;

export const UPDATE = /^PUT \/aws\/ec2\/group\/sig-\w+$/;
export const START_ROLL = /^PUT \/aws\/ec2\/group\/sig-\w+\/roll$/;
export const STOP_ROLL = /^PUT \/aws\/ec2\/group\/sig-\w+\/roll\/sbgd-\w+$/;
export const inOrder = (...writes: RegExp[]) => writes.map((write) => expect.stringMatching(write));
