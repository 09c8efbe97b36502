// The entry of an exported HTML report.
import { GALLERY_ID, type Gallery } from '../core/report/gallery';
import { ReportView } from './gallery/report-view';
import galleryStyles from './styles/gallery.css';
import reportTheme from './styles/report-theme.css';
import { adopt, STYLES } from './styles/styles';

const view = new ReportView();
view.gallery = JSON.parse(document.getElementById(GALLERY_ID)!.textContent) as Gallery;
adopt(reportTheme + STYLES + galleryStyles);
document.body.append(view);
