// Logging with winston.
import winston from "winston";
const { combine, json, splat } = winston.format;
const logger = winston.createLogger({
  level: "info",
  format: combine(splat(), json()),
  transports: [new winston.transports.Console()],
});
logger.info("started on %d", 80, { user: "a" });
logger.debug("hidden");
logger.child({ part: "db" }).warn("slow");
