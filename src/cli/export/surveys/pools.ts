import { exported } from "../exported-type";

export const pools = exported({
  type: "InstancePool",
  defaults: {
    idleInstanceAutoterminationMinutes: 60,
    enableElasticDisk: true,
    "awsAttributes.availability": "SPOT",
    "awsAttributes.spotBidPricePercent": 100,
    "azureAttributes.availability": "ON_DEMAND_AZURE",
    "azureAttributes.spotBidMaxPrice": -1,
    "gcpAttributes.gcpAvailability": "ON_DEMAND_GCP",
  },
});
