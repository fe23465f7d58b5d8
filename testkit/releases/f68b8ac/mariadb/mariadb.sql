/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
DROP TABLE IF EXISTS `_waybill_loads`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_waybill_loads` (
  `number` bigint(20) NOT NULL AUTO_INCREMENT,
  `load_id` varbinary(3000) NOT NULL,
  `committed_at` datetime(6) NOT NULL DEFAULT current_timestamp(6),
  `waybill` longtext NOT NULL,
  `witness` varchar(64) DEFAULT NULL,
  PRIMARY KEY (`number`),
  UNIQUE KEY `load_id` (`load_id`),
  KEY `witness` (`witness`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `_waybill_loads` WRITE;
/*!40000 ALTER TABLE `_waybill_loads` DISABLE KEYS */;
INSERT INTO `_waybill_loads` VALUES
(1,'first','2027-01-01 03:51:42.721972','{\"format\":1,\"load_id\":\"first\",\"status\":\"committed\",\"target\":\"mariadb://root@127.0.0.1:54872/fixture\",\"mode\":\"append\",\"started\":\"2027-01-01T03:51:42.410603569Z\",\"seconds\":0.295,\"rejects_file\":null,\"tables\":[{\"name\":\"orders\",\"source\":\"/srv/fixture/in/orders.csv\",\"created\":true,\"rows_read\":2,\"rows_loaded\":2,\"rows_rejected\":0,\"rows_skipped\":0,\"skipped\":{},\"columns\":[{\"name\":\"id\",\"type\":\"BIGINT\",\"source_type\":\"BIGINT\",\"fidelity\":\"exact\"},{\"name\":\"v\",\"type\":\"LONGTEXT\",\"source_type\":\"VARCHAR\",\"fidelity\":\"exact\"}],\"statements\":[\"CREATE TABLE `orders` (`id` BIGINT, `v` LONGTEXT) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4\"],\"decisions\":[\"text separated by commas, with a header\"],\"notices\":[]}]}',NULL),
(2,'01a2cf5ff863d2a28ccab3d1','2027-01-01 03:51:43.350732','{\"format\":1,\"load_id\":\"01a2cf5ff863d2a28ccab3d1\",\"status\":\"committed\",\"target\":\"mariadb://root@127.0.0.1:54872/fixture\",\"mode\":\"append\",\"started\":\"2027-01-01T03:51:42.955917159Z\",\"seconds\":0.381,\"rejects_file\":null,\"tables\":[{\"name\":\"events\",\"source\":\"/srv/fixture/in/events.csv\",\"created\":true,\"rows_read\":5,\"rows_loaded\":5,\"rows_rejected\":0,\"rows_skipped\":0,\"skipped\":{},\"columns\":[{\"name\":\"id\",\"type\":\"BIGINT\",\"source_type\":\"BIGINT\",\"fidelity\":\"exact\"},{\"name\":\"v\",\"type\":\"LONGTEXT\",\"source_type\":\"VARCHAR\",\"fidelity\":\"exact\"},{\"name\":\"changed\",\"type\":\"DATETIME(6)\",\"source_type\":\"TIMESTAMPTZ\",\"fidelity\":\"lossy\"},{\"name\":\"amount\",\"type\":\"DECIMAL(18,2)\",\"source_type\":\"DECIMAL(18,2)\",\"fidelity\":\"exact\"},{\"name\":\"ratio\",\"type\":\"DOUBLE\",\"source_type\":\"DOUBLE\",\"fidelity\":\"lossy\"},{\"name\":\"day\",\"type\":\"DATE\",\"source_type\":\"DATE\",\"fidelity\":\"lossy\"},{\"name\":\"local\",\"type\":\"DATETIME(6)\",\"source_type\":\"TIMESTAMP\",\"fidelity\":\"lossy\"},{\"name\":\"paid\",\"type\":\"BOOLEAN\",\"source_type\":\"BOOLEAN\",\"fidelity\":\"exact\"},{\"name\":\"Note\",\"type\":\"LONGTEXT\",\"source_type\":\"VARCHAR\",\"fidelity\":\"exact\"}],\"statements\":[\"CREATE TABLE `events` (`id` BIGINT, `v` LONGTEXT, `changed` DATETIME(6), `amount` DECIMAL(18,2), `ratio` DOUBLE, `day` DATE, `local` DATETIME(6), `paid` BOOLEAN, `Note` LONGTEXT) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4\"],\"decisions\":[\"text separated by commas, with a header\"],\"notices\":[\"column \\\"changed\\\" is a DATETIME that holds the time in UTC, as a TIMESTAMP ends in 2038\"]}]}',NULL),
(3,'01a2cf5ffaa686fc7635b7c2','2027-01-01 03:51:43.881884','{\"format\":1,\"load_id\":\"01a2cf5ffaa686fc7635b7c2\",\"status\":\"committed\",\"target\":\"mariadb://root@127.0.0.1:54872/fixture\",\"mode\":\"append\",\"started\":\"2027-01-01T03:51:43.534915729Z\",\"seconds\":0.326,\"rejects_file\":null,\"tables\":[{\"name\":\"drops\",\"source\":\"/srv/fixture/in/drop\",\"created\":true,\"rows_read\":3,\"rows_loaded\":3,\"rows_rejected\":0,\"rows_skipped\":0,\"skipped\":{},\"columns\":[{\"name\":\"id\",\"type\":\"BIGINT\",\"source_type\":\"BIGINT\",\"fidelity\":\"exact\"},{\"name\":\"v\",\"type\":\"LONGTEXT\",\"source_type\":\"VARCHAR\",\"fidelity\":\"exact\"}],\"statements\":[\"CREATE TABLE `drops` (`id` BIGINT, `v` LONGTEXT) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4\"],\"decisions\":[\"read 3 files, matching columns by name\",\"text separated by commas, with a header\",\"3 of 3 files not loaded before\"],\"notices\":[]}]}',NULL),
(4,'01a2cf5ffebc1d316f09cabd','2027-01-01 03:51:44.919312','{\"format\":1,\"load_id\":\"01a2cf5ffebc1d316f09cabd\",\"status\":\"committed\",\"target\":\"mariadb://root@127.0.0.1:54872/fixture\",\"mode\":\"merge\",\"started\":\"2027-01-01T03:51:44.588788889Z\",\"seconds\":0.312,\"rejects_file\":null,\"tables\":[{\"name\":\"stock\",\"source\":\"table main.stock\",\"created\":true,\"rows_read\":3,\"rows_loaded\":3,\"rows_rejected\":0,\"rows_skipped\":0,\"rows_inserted\":3,\"rows_updated\":0,\"rows_unchanged\":0,\"skipped\":{},\"columns\":[{\"name\":\"id\",\"type\":\"BIGINT\",\"source_type\":\"BIGINT\",\"fidelity\":\"exact\"},{\"name\":\"v\",\"type\":\"LONGTEXT\",\"source_type\":\"VARCHAR\",\"fidelity\":\"exact\"},{\"name\":\"changed\",\"type\":\"BIGINT\",\"source_type\":\"BIGINT\",\"fidelity\":\"exact\"}],\"statements\":[\"CREATE TABLE `stock` (`id` BIGINT, `v` LONGTEXT, `changed` BIGINT) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4\"],\"decisions\":[],\"notices\":[]}]}',NULL);
/*!40000 ALTER TABLE `_waybill_loads` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_waybill_states`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_waybill_states` (
  `table_name` varbinary(600) NOT NULL,
  `version` bigint(20) NOT NULL,
  `state` longtext NOT NULL,
  PRIMARY KEY (`table_name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `_waybill_states` WRITE;
/*!40000 ALTER TABLE `_waybill_states` DISABLE KEYS */;
INSERT INTO `_waybill_states` VALUES
('fixture.drops',1,'{\"format\":1,\"cursors\":{},\"files\":{\"/srv/fixture/in/drop/1.csv\":\"11 2025-01-01T00:00:00Z\",\"/srv/fixture/in/drop/2.csv\":\"11 2025-01-01T00:00:00Z\",\"/srv/fixture/in/drop/more.zip\":\"119 2025-01-01T00:00:00Z\"}}'),
('fixture.events',1,'{\"format\":1,\"cursors\":{\"5c3e3816\":{\"column\":\"changed\",\"type\":\"TIMESTAMPTZ\",\"value\":\"2025-03-11 11:00:00.25+00\",\"floor\":\"2025-03-11 10:00:00.25+00\",\"seen\":\"35b317b68388514b6002 1 323032352D30332D31312031303A33303A30302B3030\\n5c5ce3e9fa743205e811 2 323032352D30332D31312031313A30303A30302E32352B3030\\n64b69728bebeb516eeca 1 \"}},\"files\":{}}'),
('fixture.stock',1,'{\"format\":1,\"cursors\":{\"c162844c\":{\"column\":\"changed\",\"type\":\"BIGINT\",\"value\":\"30\",\"floor\":null,\"seen\":null}},\"files\":{}}');
/*!40000 ALTER TABLE `_waybill_states` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `drops`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `drops` (
  `id` bigint(20) DEFAULT NULL,
  `v` longtext DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `drops` WRITE;
/*!40000 ALTER TABLE `drops` DISABLE KEYS */;
INSERT INTO `drops` VALUES
(1,'one'),
(2,'two'),
(3,'tri');
/*!40000 ALTER TABLE `drops` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `events`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `events` (
  `id` bigint(20) DEFAULT NULL,
  `v` longtext DEFAULT NULL,
  `changed` datetime(6) DEFAULT NULL,
  `amount` decimal(18,2) DEFAULT NULL,
  `ratio` double DEFAULT NULL,
  `day` date DEFAULT NULL,
  `local` datetime(6) DEFAULT NULL,
  `paid` tinyint(1) DEFAULT NULL,
  `Note` longtext DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `events` WRITE;
/*!40000 ALTER TABLE `events` DISABLE KEYS */;
INSERT INTO `events` VALUES
(1,'old','2025-03-01 08:00:00.000000',1.50,0.001,'2025-03-01','2025-03-01 09:00:00.000000',1,'first'),
(2,'recent','2025-03-11 10:30:00.000000',20.00,2.5,'2025-03-11','2025-03-11 00:00:00.000000',0,'né à 東京'),
(3,'twin','2025-03-11 11:00:00.250000',3.25,1e300,'2025-03-11','2025-03-11 12:00:00.500000',1,NULL),
(3,'twin','2025-03-11 11:00:00.250000',3.25,1e300,'2025-03-11','2025-03-11 12:00:00.500000',1,NULL),
(4,'undated',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
/*!40000 ALTER TABLE `events` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `orders`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `orders` (
  `id` bigint(20) DEFAULT NULL,
  `v` longtext DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `orders` WRITE;
/*!40000 ALTER TABLE `orders` DISABLE KEYS */;
INSERT INTO `orders` VALUES
(1,'one'),
(2,'two');
/*!40000 ALTER TABLE `orders` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `stock`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `stock` (
  `id` bigint(20) DEFAULT NULL,
  `v` longtext DEFAULT NULL,
  `changed` bigint(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `stock` WRITE;
/*!40000 ALTER TABLE `stock` DISABLE KEYS */;
INSERT INTO `stock` VALUES
(1,'one',10),
(2,'two',20),
(3,'tri',30);
/*!40000 ALTER TABLE `stock` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;
/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;
