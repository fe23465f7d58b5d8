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
DROP TABLE IF EXISTS `_waybill_lx_format`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_waybill_lx_format` (
  `version` int(11) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `_waybill_lx_format` WRITE;
/*!40000 ALTER TABLE `_waybill_lx_format` DISABLE KEYS */;
INSERT INTO `_waybill_lx_format` VALUES
(1);
/*!40000 ALTER TABLE `_waybill_lx_format` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_waybill_lx_locks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_waybill_lx_locks` (
  `sync_id` varchar(64) NOT NULL,
  `run_id` varchar(64) DEFAULT NULL,
  `machine` varchar(128) DEFAULT NULL,
  `process_id` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`sync_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `_waybill_lx_locks` WRITE;
/*!40000 ALTER TABLE `_waybill_lx_locks` DISABLE KEYS */;
/*!40000 ALTER TABLE `_waybill_lx_locks` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_waybill_lx_runs`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_waybill_lx_runs` (
  `run_id` varchar(64) NOT NULL,
  `sync_id` varchar(64) DEFAULT NULL,
  `settings` text DEFAULT NULL,
  `started_at` varchar(32) DEFAULT NULL,
  `ended_at` varchar(32) DEFAULT NULL,
  `status` varchar(16) DEFAULT NULL,
  PRIMARY KEY (`run_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `_waybill_lx_runs` WRITE;
/*!40000 ALTER TABLE `_waybill_lx_runs` DISABLE KEYS */;
INSERT INTO `_waybill_lx_runs` VALUES
('5f9e9210-365a-477f-8085-eb3881379f30','nightly','{\"incremental_table\":[\"public.orders:id:int\"],\"output_dir\":[\"/srv/fixture/exports\"],\"source_db_auth_id\":[\"shop\"],\"source_schema_name\":[\"public\"]}','2027-01-01T03:52:22.797Z','2027-01-01T03:52:23.201926439Z','failed');
/*!40000 ALTER TABLE `_waybill_lx_runs` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_waybill_lx_syncs`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_waybill_lx_syncs` (
  `sync_id` varchar(64) NOT NULL,
  `env_name` text DEFAULT NULL,
  `settings` text DEFAULT NULL,
  `created_at` varchar(32) DEFAULT NULL,
  PRIMARY KEY (`sync_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `_waybill_lx_syncs` WRITE;
/*!40000 ALTER TABLE `_waybill_lx_syncs` DISABLE KEYS */;
INSERT INTO `_waybill_lx_syncs` VALUES
('nightly','default','{\"incremental_table\":[\"public.orders:id:int\"],\"output_dir\":[\"/srv/fixture/exports\"],\"source_db_auth_id\":[\"shop\"],\"source_schema_name\":[\"public\"]}','2027-01-01T03:52:22.209665549Z');
/*!40000 ALTER TABLE `_waybill_lx_syncs` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_waybill_lx_tables`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_waybill_lx_tables` (
  `run_id` varchar(64) NOT NULL,
  `table_number` int(11) NOT NULL,
  `schema_name` text DEFAULT NULL,
  `table_name` text DEFAULT NULL,
  `status` varchar(16) DEFAULT NULL,
  `row_count` bigint(20) DEFAULT NULL,
  `detail` text DEFAULT NULL,
  PRIMARY KEY (`run_id`,`table_number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `_waybill_lx_tables` WRITE;
/*!40000 ALTER TABLE `_waybill_lx_tables` DISABLE KEYS */;
INSERT INTO `_waybill_lx_tables` VALUES
('5f9e9210-365a-477f-8085-eb3881379f30',1,'public','orders','exported',2,''),
('5f9e9210-365a-477f-8085-eb3881379f30',2,'public','staff','failed',0,'cannot read table public.staff: division by zero; check the SQL, which is PostgreSQL\'s and may only read');
/*!40000 ALTER TABLE `_waybill_lx_tables` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_waybill_lx_watermarks`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `_waybill_lx_watermarks` (
  `folder_id` varchar(64) NOT NULL,
  `folder` text DEFAULT NULL,
  `sync_id` varchar(64) DEFAULT NULL,
  `column_name` text DEFAULT NULL,
  `watermark` varchar(128) DEFAULT NULL,
  `first_run` varchar(64) DEFAULT NULL,
  `published_as` text DEFAULT NULL,
  PRIMARY KEY (`folder_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
LOCK TABLES `_waybill_lx_watermarks` WRITE;
/*!40000 ALTER TABLE `_waybill_lx_watermarks` DISABLE KEYS */;
INSERT INTO `_waybill_lx_watermarks` VALUES
('10d83d4c-5e7a-32be-9b5f-36b5b7830925','/srv/fixture/exports/public/orders/','nightly','id','2','5f9e9210-365a-477f-8085-eb3881379f30','');
/*!40000 ALTER TABLE `_waybill_lx_watermarks` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;
/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;
